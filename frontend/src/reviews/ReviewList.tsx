import { Plus, Table2 } from "lucide-react";
import Link from "next/link";
import { useState } from "react";
import { formatDate } from "@/format";
import { Button } from "@/ui/Button";
import { EmptyState } from "@/ui/EmptyState";
import layout from "@/ui/layout.module.css";
import { PageBody } from "@/ui/PageBody";
import { Pending } from "@/ui/Pending";
import { NewReviewDialog } from "./NewReviewDialog";
import { reviewUrl, sizeOf, useReviews } from "./reviews";
import styles from "./Reviews.module.css";
import { ReviewState } from "./ReviewState";

export function ReviewList() {
  const query = useReviews();
  const [isAdding, setAdding] = useState(false);
  const add = (
    <Button variant="primary" onClick={() => setAdding(true)}>
      <Plus /> New review
    </Button>
  );
  return (
    <PageBody title="Reviews" actions={add}>
      {!query.data && <Pending query={query} label="Loading the reviews" />}
      {query.data?.length === 0 && (
        <EmptyState
          icon={<Table2 />}
          title="No reviews yet"
          detail="Put the same questions to many documents, and get a table of short answers, each one click from its passage."
        />
      )}
      {!!query.data?.length && (
        <ul className={styles.list}>
          {query.data.map((review) => (
            <li key={review.review_id}>
              <div className={layout.grow}>
                <Link href={reviewUrl(review)} prefetch={false} dir="auto">
                  {review.name}
                </Link>
                <p className={layout.muted}>
                  {sizeOf(review)} · {formatDate(review.created_at)}
                </p>
              </div>
              <ReviewState review={review} />
            </li>
          ))}
        </ul>
      )}
      {isAdding && <NewReviewDialog onClose={() => setAdding(false)} />}
    </PageBody>
  );
}
