import layout from "@/ui/layout.module.css";
import { PageBody } from "@/ui/PageBody";
import { Pending } from "@/ui/Pending";
import { ProgressBar } from "@/ui/ProgressBar";
import { ReviewActions } from "./ReviewActions";
import { ReviewGrid } from "./ReviewGrid";
import { isRunning, sizeOf, spendingOf, useReview } from "./reviews";
import { ReviewState } from "./ReviewState";

export function ReviewView({ id, page }: { id: number; page: number }) {
  const query = useReview(id);
  const review = query.data;
  if (!review) return <Pending query={query} label="Loading the review" />;
  const subtitle = (
    <span className={layout.row}>
      {sizeOf(review)}
      {!!review.usage.calls && ` · ${spendingOf(review.usage)}`}
      <ReviewState review={review} />
    </span>
  );
  return (
    <PageBody wide title={review.name} subtitle={subtitle} actions={<ReviewActions review={review} />}>
      {isRunning(review) && <ProgressBar label="Cells answered" percent={review.progress} />}
      <ReviewGrid review={review} page={page} />
    </PageBody>
  );
}
