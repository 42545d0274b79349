import { Select } from "@/ui/Select";
import { type Role, ROLES } from "./collections";

export function RoleSelect({ label, role, onChange }: { label: string; role: Role; onChange: (role: Role) => void }) {
  return (
    <Select aria-label={label} value={role} onChange={(event) => onChange(event.target.value as Role)}>
      {Object.entries(ROLES).map(([value, words]) => (
        <option key={value} value={value}>
          {words}
        </option>
      ))}
    </Select>
  );
}
