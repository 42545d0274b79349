import Link from "next/link";
import { useRouter } from "next/navigation";
import { readingUrl } from "@/reading/address";
import { Button } from "@/ui/Button";
import { EmptyState } from "@/ui/EmptyState";
import layout from "@/ui/layout.module.css";
import { Pending } from "@/ui/Pending";
import { CellView } from "./CellView";
import { type Review, reviewUrl, ROWS_A_PAGE, useRows } from "./reviews";
import styles from "./Reviews.module.css";

export function ReviewGrid({ review, page: wanted }: { review: Review; page: number }) {
  const router = useRouter();
  const pages = Math.max(1, Math.ceil(review.documents / ROWS_A_PAGE));
  const page = Math.min(wanted, pages);
  const query = useRows(review, (page - 1) * ROWS_A_PAGE);
  const turn = (by: number) => router.push(`${reviewUrl(review)}&page=${page + by}`);
  if (!review.documents)
    return <EmptyState title="No documents are left" detail="They were deleted, or are no longer shared with you." />;
  if (!query.data) return <Pending query={query} label="Loading the answers" />;
  return (
    <>
      <div role="region" aria-label="Answers" tabIndex={0} className={styles.grid}>
        <table>
          <thead>
            <tr>
              <th scope="col">Document</th>
              {review.questions.map((question, place) => (
                <th key={place} scope="col" dir="auto" title={question}>
                  <span>{question}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {query.data.items.map(({ doc_id, doc_name, cells }) => (
              <tr key={doc_id}>
                <th scope="row">
                  <Link href={readingUrl({ id: doc_id })} prefetch={false} dir="auto">
                    {doc_name}
                  </Link>
                </th>
                {cells.map((cell, place) => (
                  <td key={place} data-question={review.questions[place]}>
                    <CellView cell={cell} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {pages > 1 && (
        <nav aria-label="Pages of the table" className={layout.row}>
          <Button disabled={page === 1} onClick={() => turn(-1)}>
            Previous
          </Button>
          <span className={layout.muted}>
            {page} of {pages}
          </span>
          <Button disabled={page === pages} onClick={() => turn(1)}>
            Next
          </Button>
        </nav>
      )}
    </>
  );
}
