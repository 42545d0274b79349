import { createContext, memo, type ReactNode, use } from "react";
import Markdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import type { Citation } from "@/api/types";
import styles from "./AnswerText.module.css";
import { AnswerTable } from "./AnswerTable";
import { CitationChip } from "./CitationChip";
import { remarkMarkers, withStandIns } from "./markers";

export interface CitationHandlers {
  isActive: (number: number) => boolean;
  onOpenCitation: (citation: Citation, number: number) => void;
}

interface Props extends CitationHandlers {
  text: string;
  citations: Citation[];
}

const Citing = createContext<Omit<Props, "text"> | null>(null);

function Marker({ children }: { children?: ReactNode }) {
  const { citations, isActive, onOpenCitation } = use(Citing)!;
  const number = Number(children);
  const citation = citations[number - 1];
  if (!citation) return `[${number}]`;
  return (
    <CitationChip {...{ number, citation }} active={isActive(number)} onOpen={() => onOpenCitation(citation, number)} />
  );
}

// An image would be fetched, and a link's words could hide where it leads. Both could carry a document's text away.
const COMPONENTS: Components = {
  cite: Marker,
  table: AnswerTable,
  img: ({ alt }) => alt,
  a: ({ children, href }) => (!href || href.endsWith(String(children)) ? children : [children, ` (${href})`]),
};

const Rendered = memo(function Rendered({ text }: { text: string }) {
  return (
    <Markdown remarkPlugins={[[remarkGfm, { singleTilde: false }], remarkMarkers]} components={COMPONENTS}>
      {withStandIns(text)}
    </Markdown>
  );
});

export function AnswerText({ text, ...citing }: Props) {
  return (
    <div dir="auto" className={styles.answer}>
      <Citing value={citing}>
        <Rendered text={text} />
      </Citing>
    </div>
  );
}
