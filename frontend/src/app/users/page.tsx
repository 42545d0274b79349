import type { Metadata } from "next";
import { UsersScreen } from "@/account/UsersScreen";

export const metadata: Metadata = { title: "Users" };

export default function UsersPage() {
  return <UsersScreen />;
}
