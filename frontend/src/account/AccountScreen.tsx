"use client";

import { useState } from "react";
import { useSession } from "@/api/session";
import { Button } from "@/ui/Button";
import { PageBody } from "@/ui/PageBody";
import { KeysCard } from "./KeysCard";
import { PasswordDialog } from "./PasswordDialog";

export function AccountScreen() {
  const user = useSession().data?.user;
  const [changing, setChanging] = useState(false);
  return (
    <PageBody
      narrow
      title="My account"
      subtitle={user && [user.name, user.email, user.is_admin && "Admin"].filter(Boolean).join(" · ")}
      actions={user?.has_password && <Button onClick={() => setChanging(true)}>Change password</Button>}
    >
      <KeysCard />
      {changing && <PasswordDialog onClose={() => setChanging(false)} />}
    </PageBody>
  );
}
