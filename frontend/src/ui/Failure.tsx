import { Button } from "./Button";
import { Notice } from "./Notice";

/** Renders nothing while there is no error. */
export function Failure({ error, onRetry }: { error: Error | null; onRetry?: () => void }) {
  const retry = onRetry && (
    <Button small onClick={() => onRetry()}>
      Try again
    </Button>
  );
  return (
    error && (
      <Notice tone="danger" action={retry}>
        {error.message}
      </Notice>
    )
  );
}
