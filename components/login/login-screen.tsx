"use client";

import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { request } from "../api/client.ts";
import { faviconOf, Wordmark } from "../shell/mark.tsx";
import { pathAfterLogin } from "../shell/paths.ts";
import { Callout } from "../status/callout.tsx";
import { Button } from "../ui/button.tsx";
import { TextField } from "../ui/field.tsx";

type Credentials = { code: string } | { name: string; password: string };

function logIn(body: Credentials): Promise<unknown> {
  return "code" in body ? request("POST /login/link", { body }) : request("POST /login", { body });
}

function enter(): void {
  const { search, origin } = window.location;
  window.location.replace(pathAfterLogin(new URLSearchParams(search).get("next"), origin));
}

/** The link's code is in the fragment, which browsers never send. It leaves the address bar as it is read. */
function takeLinkCode(): string | null {
  const { hash, pathname, search } = window.location;
  const code = new URLSearchParams(hash.slice(1)).get("code");
  if (code) window.history.replaceState(window.history.state, "", pathname + search);
  return code;
}

export function LoginScreen(): ReactNode {
  const [name, setName] = useState("");
  const [password, setPassword] = useState("");
  const { mutate, error, isPending, isSuccess } = useMutation({ mutationFn: logIn, onSuccess: enter });
  useEffect(() => {
    function followLink(): void {
      const code = takeLinkCode();
      if (code) mutate({ code });
    }
    followLink();
    window.addEventListener("hashchange", followLink);
    return () => window.removeEventListener("hashchange", followLink);
  }, [mutate]);

  return (
    <main className="mx-auto grid max-w-88 grid-cols-1 gap-5 px-4 pt-[18dvh] pb-8">
      <title>Log in · Tidemark</title>
      <link rel="icon" href={faviconOf({ count: 0, tone: "warn" })} />
      <div className="flex items-center justify-between border-control border-b pb-3">
        <Wordmark />
        <h1 className="text-muted">Log in</h1>
      </div>
      <form
        className="grid gap-3"
        onSubmit={(event) => {
          event.preventDefault();
          mutate({ name, password });
        }}
      >
        <TextField label="Name" autoComplete="username" required value={name} onChange={setName} />
        <TextField
          label="Password"
          type="password"
          autoComplete="current-password"
          required
          value={password}
          onChange={setPassword}
        />
        {error && (
          <Callout tone="bad" role="alert">
            {error.message}
          </Callout>
        )}
        <Button type="submit" look="primary" className="mt-1" disabled={isPending || isSuccess}>
          Log in
        </Button>
      </form>
      <p className="border-t pt-3 text-muted">
        No account? Open the one-time link that <code className="whitespace-nowrap text-ink">tidemark start</code>{" "}
        printed, or make a user with <code className="whitespace-nowrap text-ink">tidemark users</code>.
      </p>
    </main>
  );
}
