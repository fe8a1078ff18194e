"use client";

export { CrashScreen as default } from "../../components/shell/fault-screens.tsx";
