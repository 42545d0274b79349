"use client";

import { UserPlus } from "lucide-react";
import { useState } from "react";
import { api, unwrap } from "@/api/client";
import { Button } from "@/ui/Button";
import { PageBody } from "@/ui/PageBody";
import { Pending } from "@/ui/Pending";
import styles from "./Account.module.css";
import { NewUserDialog } from "./NewUserDialog";
import { usePages } from "./usePages";
import { UserRow } from "./UserRow";

export function UsersScreen() {
  const query = usePages("users", (offset) => unwrap(api.GET("/api/users", { params: { query: { offset } } })));
  const [adding, setAdding] = useState(false);
  const add = (
    <Button variant="primary" onClick={() => setAdding(true)}>
      <UserPlus />
      Add a user
    </Button>
  );
  return (
    <PageBody
      narrow
      title="Users"
      subtitle="Each sees only the collections that they are a member of."
      actions={query.data && add}
    >
      {query.data ? (
        <ul aria-label="Users" className={styles.rows}>
          {query.data.map((user) => (
            <UserRow key={user.user_id} user={user} onChanged={query.refetch} />
          ))}
        </ul>
      ) : (
        <Pending query={query} label="Loading the users" />
      )}
      {query.hasNextPage && <Button onClick={() => query.fetchNextPage()}>Show more</Button>}
      {adding && <NewUserDialog onAdded={query.refetch} onClose={() => setAdding(false)} />}
    </PageBody>
  );
}
