import { Check, Globe, Moon, Sun } from "lucide-react";
import { useTheme } from "next-themes";
import { DropdownMenu } from "radix-ui";
import { type ReactNode, useState } from "react";
import { formatInstant, zoneNames } from "../time/format.ts";
import { Button } from "../ui/button.tsx";
import { useDialogs } from "../ui/dialog.tsx";
import { Menu } from "../ui/menu.tsx";
import { Picker } from "../ui/picker.tsx";
import { LOCAL_ZONE, localZone, usePreferences } from "./preferences.tsx";

const ZONES_LISTED = 8;

function ZonePicker(): ReactNode {
  const { setZoneChoice } = usePreferences();
  const [text, setText] = useState("");
  const wanted = text.trim().toLowerCase().replaceAll(" ", "_");
  const choices = [
    { value: LOCAL_ZONE, title: `Local (${localZone()})`, zone: localZone() },
    ...zoneNames().map((zone) => ({ value: zone, title: zone, zone })),
  ]
    .filter(({ title }) => title.toLowerCase().includes(wanted))
    .slice(0, wanted ? ZONES_LISTED : 2)
    .map(({ zone, ...choice }) => ({ ...choice, detail: formatInstant(Date.now(), zone, "'UTC'xxx") }));
  return (
    <Picker
      title="Time zone"
      placeholder="Type a city for another time zone"
      text={text}
      onText={setText}
      choices={choices}
      empty="No time zone has that name."
      onPick={setZoneChoice}
    />
  );
}

export function ZoneButton(): ReactNode {
  const { zone } = usePreferences();
  const { open } = useDialogs();
  return (
    <Button look="quiet" aria-label={`Time zone: ${zone}`} onClick={() => open(<ZonePicker />)}>
      <Globe />
      {zone}
    </Button>
  );
}

const THEMES = { system: "Follow the system", light: "Light", dark: "Dark" };

export function ThemeMenu(): ReactNode {
  const { theme, setTheme } = useTheme();
  return (
    <Menu
      button={
        <Button look="quiet" aria-label="Theme">
          <Sun className="in-data-[theme=dark]:hidden" />
          <Moon className="not-in-data-[theme=dark]:hidden" />
        </Button>
      }
    >
      <DropdownMenu.RadioGroup value={theme} onValueChange={setTheme}>
        {Object.entries(THEMES).map(([value, label]) => (
          <DropdownMenu.RadioItem key={value} value={value} className="option justify-between">
            {label}
            <DropdownMenu.ItemIndicator>
              <Check className="size-3.5" />
            </DropdownMenu.ItemIndicator>
          </DropdownMenu.RadioItem>
        ))}
      </DropdownMenu.RadioGroup>
    </Menu>
  );
}
