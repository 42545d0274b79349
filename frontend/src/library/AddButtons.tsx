import { FolderUp, Globe, Upload } from "lucide-react";
import { useState } from "react";
import { Button } from "@/ui/Button";
import { pickFiles } from "./files";
import { SiteDialog } from "./SiteDialog";

interface Props {
  collection_id?: number;
  onFiles: (files: File[]) => void;
}

export function AddButtons({ collection_id, onFiles }: Props) {
  const [addingSite, setAddingSite] = useState(false);
  return (
    <>
      {addingSite && <SiteDialog collection_id={collection_id} onClose={() => setAddingSite(false)} />}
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
