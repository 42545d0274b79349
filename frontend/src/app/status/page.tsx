import type { Metadata } from "next";
import { StatusScreen } from "@/status/StatusScreen";

export const metadata: Metadata = { title: "Status" };

export default function StatusPage() {
  return <StatusScreen />;
}
