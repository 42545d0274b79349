"use client";

import { api, unwrap } from "@/api/client";
import { Button } from "@/ui/Button";
import layout from "@/ui/layout.module.css";
import { PageBody } from "@/ui/PageBody";
import { Pending } from "@/ui/Pending";
import styles from "./Account.module.css";
import { usePages } from "./usePages";

const MOMENT = { dateStyle: "medium", timeStyle: "medium" } as const;

export function AuditScreen() {
  const query = usePages("audit", (offset) => unwrap(api.GET("/api/audit", { params: { query: { offset } } })));
  // An entry that is added between two pages pushes one of the first into the second.
  const entries = [...new Map(query.data?.map((entry) => [entry.entry_id, entry])).values()];
  return (
    <PageBody title="Audit log" subtitle="Who did what, newest first.">
      {query.data ? (
        <div role="region" aria-label="Entries" tabIndex={0} className={styles.log}>
          <table className={layout.table}>
            <thead>
              <tr>
                <th>When</th>
                <th>Who</th>
                <th>What</th>
                <th>Details</th>
              </tr>
            </thead>
            <tbody>
              {entries.map(({ entry_id, created_at, user, action, subject }) => (
                <tr key={entry_id}>
                  <td>{new Date(created_at).toLocaleString(undefined, MOMENT)}</td>
                  <td>{user}</td>
                  <td>{action.replace(/[._]/g, " ")}</td>
                  <td>{subject}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      ) : (
        <Pending query={query} label="Loading the audit log" />
      )}
      {query.hasNextPage && <Button onClick={() => query.fetchNextPage()}>Show older entries</Button>}
    </PageBody>
  );
}
