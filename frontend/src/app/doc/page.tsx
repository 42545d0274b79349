import type { Metadata } from "next";
import { Suspense } from "react";
import { ReadingView } from "@/reading/ReadingView";

export const metadata: Metadata = { title: "Read and ask" };

export default function ReadingPage() {
  // The address is only known in the browser.
  return (
    <Suspense>
      <ReadingView />
    </Suspense>
  );
}
