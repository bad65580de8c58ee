type Service = {
  name: string;
  description: string;
  argv: string[];
  env: Record<string, string>;
  logFile: string;
};

/** https://www.freedesktop.org/software/systemd/man/latest/systemd.syntax.html#Quoting */
const unitWord = (word: string): string => JSON.stringify(word).replaceAll('%', '%%');

export function systemdUnit({ name, description, argv, env }: Service): string {
  // systemd expands variables in a command's arguments, but not in its program or in Environment.
  const words = argv.map((word, index) => unitWord(index ? word.split('$').join('$$') : word));
  return `# Save this as ~/.config/systemd/user/${name}.service, then run:
#   systemctl --user enable --now ${name}
# To start it at boot and not only at login: loginctl enable-linger
[Unit]
Description=${description}

[Service]
ExecStart=${words.join(' ')}
Environment=${Object.entries(env)
    .map((variable) => unitWord(variable.join('=')))
    .join(' ')}
# The collector prints its sign-in link, which belongs in no journal.
StandardOutput=null
StandardError=journal
Restart=on-failure
RestartSec=5

[Install]
WantedBy=default.target
`;
}

const plistString = (text: string): string =>
  `<string>${text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`)}</string>`;

export function launchdAgent({ name, argv, env, logFile }: Service): string {
  const variables = Object.entries(env).map(([key, value]) => `<key>${key}</key>${plistString(value)}`);
  return `<?xml version="1.0" encoding="UTF-8"?>
<!-- Save this as ~/Library/LaunchAgents/${name}.plist, then run:
     launchctl bootstrap gui/$(id -u) ~/Library/LaunchAgents/${name}.plist -->
<plist version="1.0">
<dict>
  <key>Label</key>${plistString(name)}
  <key>ProgramArguments</key><array>${argv.map(plistString).join('')}</array>
  <key>EnvironmentVariables</key><dict>${variables.join('')}</dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>StandardErrorPath</key>${plistString(logFile)}
</dict>
</plist>
`;
}
