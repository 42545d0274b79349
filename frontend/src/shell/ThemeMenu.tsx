import { Check, SunMoon } from "lucide-react";
import { useTheme } from "next-themes";
import { IconButton } from "@/ui/IconButton";
import { Menu } from "@/ui/Menu";

const THEMES = { system: "Follow the system", light: "Light", dark: "Dark" };

export function ThemeMenu() {
  const { theme, setTheme } = useTheme();
  const items = Object.entries(THEMES).map(([name, label]) => ({
    label,
    icon: <Check visibility={name === theme ? undefined : "hidden"} />,
    checked: name === theme,
    onSelect: () => setTheme(name),
  }));
  return <Menu trigger={<IconButton label="Theme" icon={<SunMoon />} />} items={items} />;
}
