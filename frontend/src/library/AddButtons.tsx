import { FolderUp, Upload } from "lucide-react";
import { Button } from "@/ui/Button";
import { pickFiles } from "./files";

export function AddButtons({ onFiles }: { onFiles: (files: File[]) => void }) {
  return (
    <>
      <Button onClick={() => pickFiles({ webkitdirectory: true }, onFiles)}>
        <FolderUp />
        Add a folder
      </Button>
      <Button variant="primary" onClick={() => pickFiles({ multiple: true }, onFiles)}>
        <Upload />
        Add files
      </Button>
    </>
  );
}
