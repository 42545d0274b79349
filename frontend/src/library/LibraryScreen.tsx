"use client";

import { useQueryClient } from "@tanstack/react-query";
import { isPaged, useDocuments } from "@/api/documents";
import { formatCount } from "@/format";
import { PageBody } from "@/ui/PageBody";
import { Pending } from "@/ui/Pending";
import { AddButtons } from "./AddButtons";
import { DropZone } from "./DropZone";
import { FirstRun } from "./FirstRun";
import { Shelf } from "./Shelf";
import { UploadList } from "./UploadList";
import { enqueue } from "./uploads";

export function LibraryScreen() {
  const queries = useQueryClient();
  const query = useDocuments();
  const documents = query.data;
  const add = (files: File[]) =>
    enqueue(
      queries,
      files.map((file) => ({ file })),
    );
  const pages = documents?.filter(isPaged).reduce((sum, document) => sum + (document.num_pages ?? 0), 0) ?? 0;
  const size = !!documents?.length && `${formatCount(documents.length, "document")}, ${formatCount(pages, "page")}`;
  return (
    <DropZone hint="Drop files or folders to add them" onFiles={add}>
      <PageBody title="Library" subtitle={size} actions={<AddButtons onFiles={add} />}>
        <UploadList />
        {!documents && <Pending query={query} label="Loading the library" />}
        {documents && (documents.length ? <Shelf documents={documents} /> : <FirstRun />)}
      </PageBody>
    </DropZone>
  );
}
