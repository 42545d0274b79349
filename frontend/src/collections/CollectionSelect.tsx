import type { ComponentProps } from "react";
import { Select } from "@/ui/Select";
import { type Collection, labelOf } from "./collections";

interface Props extends Omit<ComponentProps<"select">, "value" | "onChange"> {
  collections: Collection[];
  /** The words for choosing none. */
  none: string;
  value: number | undefined;
  onChange: (collection_id: number | undefined) => void;
}

export function CollectionSelect({ collections, none, value, onChange, ...props }: Props) {
  return (
    <Select value={value ?? ""} onChange={(event) => onChange(Number(event.target.value) || undefined)} {...props}>
      <option value="">{none}</option>
      {collections.map((collection) => (
        <option key={collection.collection_id} value={collection.collection_id}>
          {labelOf(collection)}
        </option>
      ))}
    </Select>
  );
}
