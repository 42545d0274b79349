import { useState } from "react";
import type { PageLayout } from "@/api/types";
import { formatCount } from "@/format";
import { Input } from "@/ui/Input";
import layout from "@/ui/layout.module.css";
import { pageNamed } from "./geometry";
import styles from "./Viewer.module.css";

export function PageNumber({ pages, page, onGo }: { pages: PageLayout[]; page: number; onGo: (page: number) => void }) {
  const [draft, setDraft] = useState<string>();
  const label = pages[page - 1]?.page_label;
  return (
    <form
      className={styles.pageNumber}
      onSubmit={(event) => {
        event.preventDefault();
        const named = pageNamed(pages, draft ?? "");
        if (named) onGo(named);
        setDraft(undefined);
      }}
    >
      <Input
        aria-label="Page"
        value={draft ?? page}
        onChange={(event) => setDraft(event.target.value)}
        onFocus={(event) => event.target.select()}
        onBlur={() => setDraft(undefined)}
      />
      <span className={layout.oneLine}>
        of {formatCount(pages.length)}
        {label && label !== String(page) && ` · printed ${label}`}
      </span>
    </form>
  );
}
