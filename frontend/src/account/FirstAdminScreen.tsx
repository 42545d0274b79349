import { api, unwrap } from "@/api/client";
import { Field } from "@/ui/Field";
import { Input } from "@/ui/Input";
import { Entrance } from "./Entrance";
import { NewPasswordField } from "./NewPasswordField";
import { useFields } from "./useFields";

export function FirstAdminScreen() {
  const [body, bind] = useFields({ token: "", name: "", email: "", password: "" });
  return (
    <Entrance
      title="Make the first admin"
      detail="This account gets the documents that are already here, and adds the other users."
      verb="Make the admin"
      enter={() => unwrap(api.POST("/api/first-admin", { body }))}
    >
      <Field label="Setup token" hint="The server wrote it in its log when it started.">
        <Input required autoFocus autoComplete="off" {...bind("token")} />
      </Field>
      <Field label="Name">
        <Input required maxLength={100} autoComplete="name" {...bind("name")} />
      </Field>
      <Field label="Email">
        <Input required type="email" autoComplete="username" {...bind("email")} />
      </Field>
      <NewPasswordField label="Password" {...bind("password")} />
    </Entrance>
  );
}
