"use client";

import { useSettings } from "@/api/settings";
import { PageBody } from "@/ui/PageBody";
import { Pending } from "@/ui/Pending";
import { SettingsForm } from "./SettingsForm";

export function SettingsScreen() {
  const query = useSettings();
  return (
    <PageBody narrow title="Settings">
      {query.data ? <SettingsForm saved={query.data} /> : <Pending query={query} label="Loading the settings" />}
    </PageBody>
  );
}
