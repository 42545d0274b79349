import type { Metadata } from "next";
import { AuditScreen } from "@/account/AuditScreen";

export const metadata: Metadata = { title: "Audit log" };

export default function AuditPage() {
  return <AuditScreen />;
}
