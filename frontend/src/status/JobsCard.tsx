import clsx from "clsx";
import { isWorking, useDocuments } from "@/api/documents";
import { formatCount } from "@/format";
import { DocumentState } from "@/library/DocumentState";
import { Card } from "@/ui/Card";
import layout from "@/ui/layout.module.css";
import { Pending } from "@/ui/Pending";

const SHOWN = 8;

export function JobsCard() {
  const query = useDocuments();
  const jobs = query.data?.filter((each) => isWorking(each) || each.summaries === "running").reverse();
  return (
    <Card
      title="Jobs"
      detail={jobs && (jobs.length ? `${formatCount(jobs.length)} in progress.` : "Nothing is being indexed.")}
    >
      {!jobs && <Pending query={query} label="Loading the jobs" />}
      {jobs?.slice(0, SHOWN).map((document) => (
        <div key={document.doc_id} className={layout.row}>
          <span className={clsx(layout.grow, layout.oneLine)}>{document.name}</span>
          <DocumentState document={document} />
        </div>
      ))}
    </Card>
  );
}
