import { Check, Copy, X } from "lucide-react";
import { useEffect, useState } from "react";
import { IconButton } from "./IconButton";

const SHOWN_MS = 2000;
const OUTCOMES = {
  copied: { label: "Copied", icon: <Check /> },
  refused: { label: "The browser would not copy it. Select the text instead.", icon: <X /> },
};

export function CopyButton({ label, text }: { label: string; text: () => string }) {
  const [outcome, setOutcome] = useState<keyof typeof OUTCOMES>();
  useEffect(() => {
    const timer = setTimeout(() => setOutcome(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [outcome]);

  async function copy() {
    try {
      await navigator.clipboard.writeText(text());
      setOutcome("copied");
    } catch {
      setOutcome("refused");
    }
  }

  return <IconButton small {...(outcome ? OUTCOMES[outcome] : { label, icon: <Copy /> })} onClick={copy} />;
}
