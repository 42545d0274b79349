import Link from "next/link";
import { Button } from "@/ui/Button";
import { EmptyState } from "@/ui/EmptyState";

export default function NotFound() {
  return (
    <EmptyState title="There is no such page" detail="The address may be mistyped.">
      <Button asChild>
        <Link href="/">Go to the library</Link>
      </Button>
    </EmptyState>
  );
}
