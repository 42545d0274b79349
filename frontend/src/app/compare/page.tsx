import type { Metadata } from "next";
import { CompareScreen } from "@/compare/CompareScreen";

export const metadata: Metadata = { title: "Compare" };

export default function ComparePage() {
  return <CompareScreen />;
}
