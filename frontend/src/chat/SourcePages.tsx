import type { Citation } from "@/api/types";
import styles from "./Exchange.module.css";

/** The web pages that an answer cites, each once. Their addresses are the crawler's, never the model's. */
export function SourcePages({ citations }: { citations: Citation[] }) {
  const urls = citations.flatMap(({ url }) => url ?? []);
  const pageOf = (url: string) => url.split("#")[0]!;
  const firsts = urls.filter((url, place) => urls.findIndex((other) => pageOf(other) === pageOf(url)) === place);
  if (!firsts.length) return null;
  return (
    <ul aria-label="Pages cited" className={styles.pages}>
      {firsts.map((url) => (
        <li key={url}>
          <a href={url} target="_blank" rel="noreferrer">
            {pageOf(url)}
          </a>
        </li>
      ))}
    </ul>
  );
}
