import { join } from 'node:path';
import { throwawayFolder, writeFiles } from './folders.ts';
import { PROJECT_ROOT } from './paths.ts';
import { type ScriptedModel, startScriptedModel } from './scripted-model.ts';

/** Further lines of config.toml: at the `top` level, for the model `provider`, under `features`, and more `tables`. */
export type CodexConfig = { top?: string; provider?: string; features?: string; tables?: string };

const PROJECT_FILES = {
  // A repository of its own, so that Codex does not take this one for the project.
  '.git/HEAD': 'ref: refs/heads/main\n',
  '.git/objects/': '',
  '.git/refs/': '',
  'src/cart.js': 'export const total = (items) => items.reduce((sum, item) => sum + item.cents, 0);\n',
};

const configToml = (model: ScriptedModel, { top = '', provider = '', features = '', tables = '' }: CodexConfig) => `
model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
${top}
[model_providers.scripted]
name = "Scripted"
base_url = "${model.url}/v1"
wire_api = "responses"
${provider}
[analytics]
enabled = false
[features]
plugins = false
${features}
${tables}
`;

/** A scripted model, a home folder whose Codex knows only that model, and a project named `cart`. */
export async function createWorkspace(config: CodexConfig = {}) {
  const model = await startScriptedModel();
  // Codex will not set up its helper programs under the system's temporary folder.
  const home = throwawayFolder(join(PROJECT_ROOT, '.scratch'));
  const project = join(home, 'cart');
  const codexHome = join(home, '.codex');
  writeFiles(project, PROJECT_FILES);
  writeFiles(codexHome, { 'config.toml': configToml(model, config) });
  const env = {
    HOME: home,
    CODEX_HOME: codexHome,
    // So that a tap never finds the developer's own collector.
    TURNSCOPE_HOME: join(home, 'turnscope'),
    // Whatever the settings above leave on ends at the scripted model.
    HTTP_PROXY: model.url,
    HTTPS_PROXY: model.url,
    NO_PROXY: '127.0.0.1,localhost',
  };
  return { model, home, project, codexHome, env };
}

export type Workspace = Awaited<ReturnType<typeof createWorkspace>>;
