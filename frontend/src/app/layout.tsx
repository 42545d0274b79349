import "@fontsource-variable/inter";
import "@/styles/tokens.css";
import "@/styles/base.css";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Gate } from "@/account/Gate";
import { Providers } from "@/shell/Providers";
import { Shell } from "@/shell/Shell";

export const metadata: Metadata = { title: { default: "Leafwise", template: "%s · Leafwise" } };

export default function RootLayout({ children }: { children: ReactNode }) {
  return (
    <html lang="en" suppressHydrationWarning>
      <body>
        <Providers>
          <Gate>
            <Shell>{children}</Shell>
          </Gate>
        </Providers>
      </body>
    </html>
  );
}
