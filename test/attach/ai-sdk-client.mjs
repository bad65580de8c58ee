// A third-party client: asks Codex one thing through the AI SDK and prints the result.
// Usage: node ai-sdk-client.mjs CODEX_PATH PROMPT
import { createRequire } from 'node:module';

const requirePeer = createRequire(new URL('../peers/package.json', import.meta.url));
const { generateText } = requirePeer('ai');
const { createCodexAppServer } = requirePeer('ai-sdk-provider-codex-cli');

const [codexPath, prompt] = process.argv.slice(2);
const defaultSettings = { codexPath, approvalPolicy: 'never', sandboxPolicy: 'danger-full-access', logger: false };
const provider = createCodexAppServer({ defaultSettings });
const { text, finishReason, usage } = await generateText({ model: provider('gpt-5.5'), prompt });
console.log(JSON.stringify({ text, finishReason, usage }));
await provider.close();
