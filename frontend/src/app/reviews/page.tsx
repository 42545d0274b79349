import type { Metadata } from "next";
import { Suspense } from "react";
import { ReviewsScreen } from "@/reviews/ReviewsScreen";

export const metadata: Metadata = { title: "Reviews" };

export default function ReviewsPage() {
  return (
    <Suspense>
      <ReviewsScreen />
    </Suspense>
  );
}
