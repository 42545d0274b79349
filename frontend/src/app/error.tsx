"use client";

import { Button } from "@/ui/Button";
import { EmptyState } from "@/ui/EmptyState";

export default function ScreenFault({ error }: { error: Error }) {
  return (
    <EmptyState title="This screen hit a fault" detail={`Your documents are safe. ${error.message}`}>
      <Button onClick={() => location.reload()}>Reload</Button>
    </EmptyState>
  );
}
