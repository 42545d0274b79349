import { LibraryScreen } from "@/library/LibraryScreen";

export default function LibraryPage() {
  return <LibraryScreen />;
}
