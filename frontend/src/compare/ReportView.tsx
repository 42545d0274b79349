import { formatCount } from "@/format";
import { Card } from "@/ui/Card";
import styles from "./Compare.module.css";
import { effortMeasures, RESULTS } from "./measures";
import { PairChart } from "./PairChart";
import { QuestionRow } from "./QuestionRow";
import type { Report } from "./report";

export function ReportView({ report }: { report: Report }) {
  const { files, totals, questions } = report;
  const subject = files.length === 1 ? files[0] : formatCount(files.length, "file");
  const answers = report.answer_model
    ? `Both answer with ${report.answer_model}.`
    : "With no model, each side’s answer is the text that it quotes.";
  const setup = `${formatCount(questions.length, "question")} about ${subject}, ${formatCount(report.pages, "page")}.`;
  const groups = [
    { title: "Results", detail: `${setup} ${answers}`, measures: RESULTS },
    { title: "Indexing", detail: `Embeddings are by ${report.embedding_model}.`, measures: effortMeasures("indexing") },
    { title: "Asking", detail: "All the questions together.", measures: effortMeasures("asking") },
  ];
  return (
    <>
      {groups.map(({ measures, ...heading }) => (
        <Card key={heading.title} {...heading}>
          <div className={styles.charts}>
            {measures.map((measure) => (
              <PairChart key={measure.title} {...{ measure, totals }} />
            ))}
          </div>
        </Card>
      ))}
      <Card title="Questions" detail="An answer counts as right if it holds every phrase that its question expects.">
        <div>
          {questions.map((row, index) => (
            <QuestionRow key={index} row={row} startsOpen={index === 0} />
          ))}
        </div>
      </Card>
    </>
  );
}
