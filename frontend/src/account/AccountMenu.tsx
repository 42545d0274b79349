import { useQueryClient } from "@tanstack/react-query";
import { CircleUser, KeyRound, LogOut, ScrollText, Users } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { api, unwrap } from "@/api/client";
import { SESSION_KEY, useSession } from "@/api/session";
import { Dialog } from "@/ui/Dialog";
import { Failure } from "@/ui/Failure";
import { IconButton } from "@/ui/IconButton";
import { Menu } from "@/ui/Menu";

export function AccountMenu() {
  const router = useRouter();
  const queries = useQueryClient();
  const user = useSession().data?.user;
  const [failure, setFailure] = useState<Error | null>(null);
  if (!user) return null;

  const signOut = () =>
    unwrap(api.DELETE("/api/session")).then(() => queries.invalidateQueries({ queryKey: SESSION_KEY }), setFailure);
  const forAdmins = [
    { label: "Users", icon: <Users />, onSelect: () => router.push("/users/") },
    { label: "Audit log", icon: <ScrollText />, onSelect: () => router.push("/audit/") },
  ];
  const items = [
    { label: "My account and keys", icon: <KeyRound />, onSelect: () => router.push("/account/") },
    ...(user.is_admin ? forAdmins : []),
    { label: "Sign out", icon: <LogOut />, onSelect: signOut },
  ];
  return (
    <>
      <Menu trigger={<IconButton label={`Account: ${user.name}`} icon={<CircleUser />} />} items={items} />
      {failure && (
        <Dialog title="You are still signed in" onClose={() => setFailure(null)}>
          <Failure error={failure} onRetry={signOut} />
        </Dialog>
      )}
    </>
  );
}
