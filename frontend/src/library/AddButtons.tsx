import { FolderUp, Globe, Upload } from "lucide-react";
import { useState } from "react";
import { Button } from "@/ui/Button";
import { pickFiles } from "./files";
import { SiteDialog } from "./SiteDialog";

export function AddButtons({ onFiles }: { onFiles: (files: File[]) => void }) {
  const [addingSite, setAddingSite] = useState(false);
  return (
    <>
      {addingSite && <SiteDialog onClose={() => setAddingSite(false)} />}
      <Button onClick={() => setAddingSite(true)}>
        <Globe />
        Add site
      </Button>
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
