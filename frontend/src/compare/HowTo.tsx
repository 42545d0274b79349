import { Card } from "@/ui/Card";
import styles from "./Compare.module.css";

const QUESTION = `{"question": "When is an invoice due?", "evidence": ["the Payment Period is"], "expect": ["90"]}`;
const COMMANDS = `pip install 'leafwise[compare]'
leafwise compare questions.jsonl agreement.pdf --out report.json`;

export function HowTo() {
  return (
    <Card title="Make a report on your own documents">
      <p>Write one question a line in questions.jsonl, with the phrases that its evidence and its answer must hold.</p>
      <pre className={styles.code}>{QUESTION}</pre>
      <p>Run both systems on it, and open the report here. It is read in your browser, and is not uploaded.</p>
      <pre className={styles.code}>{COMMANDS}</pre>
    </Card>
  );
}
