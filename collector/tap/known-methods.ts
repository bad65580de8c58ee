// The methods of Codex 0.177.4. One that is not listed is still relayed, and is recorded as unknown.
const words = (text: string): string[] => text.trim().split(/\s+/);

/** These wait for a person, a process, a model or a transfer, so a slow reply is no symptom. */
export const LONG_LIVED_METHODS = new Set(
  words(`
  account/bedrock/discover account/bedrock/setup account/gatewayOAuth/login account/gcp/setup account/login/start
  command/exec environment/add externalAgentConfig/import feedback/save feedback/upload fs/copy marketplace/add
  marketplace/upgrade mcpServer/event/stream/start mcpServer/oauth/login mcpServer/resource/read
  mcpServer/tool/call mcpServerStatus/list plugin/install plugin/reconcile plugin/share/checkout plugin/share/save
  project/import rollout/compress thread/guardianReview thread/prediction/request thread/realtime/start
  thread/sample thread/search thread/search/stream thread/shellCommand userVerification/enroll
  userVerification/verify windowsSandbox/setupStart
`),
);

export const CLIENT_METHODS = new Set([
  ...LONG_LIVED_METHODS,
  ...words(`
  account/bedrock/checkGovCloudRequirements account/gatewayOAuth/cancel account/gatewayOAuth/read
  account/login/cancel account/logout account/rateLimitResetCredit/consume account/rateLimits/read account/read
  account/securitySetup/read account/sendAddCreditsNudgeEmail account/usage/read account/voiceSettings/read
  account/voiceSettings/write account/workspaceMessages/read accountSession/list accountSession/switch
  app/installed app/list app/read collaborationMode/list command/exec/resize command/exec/terminate
  command/exec/write config/batchWrite config/mcpServer/reload config/read config/value/write
  configRequirements/read environment/info environment/status experimentalFeature/enablement/set
  experimentalFeature/list externalAgentConfig/detect externalAgentConfig/import/readHistories
  externalAgentConfig/import/recordHistory fs/createDirectory fs/createUniqueDirectory fs/getMetadata
  fs/readDirectory fs/readFile fs/remove fs/unwatch fs/watch fs/writeFile fuzzyFileSearch
  fuzzyFileSearch/sessionStart fuzzyFileSearch/sessionStop fuzzyFileSearch/sessionUpdate getAuthStatus
  getConversationSummary gitDiffToRemote hooks/list initialize marketplace/remove mcpServer/event/stream/stop
  memory/reset memory/status mock/experimentalMethod model/list modelProvider/capabilities/read
  modelProvider/config/write modelProvider/default/set modelProvider/list permissionProfile/list plugin/installed
  plugin/list plugin/read plugin/search plugin/share/delete plugin/share/list plugin/share/updateTargets
  plugin/skill/read plugin/uninstall process/kill process/resizePty process/spawn process/writeStdin
  project/create project/delete project/list project/move project/read project/update remoteControl/client/list
  remoteControl/client/revoke remoteControl/disable remoteControl/enable remoteControl/pairing/start
  remoteControl/pairing/status remoteControl/status/read review/start server/diagnostics skills/config/write
  skills/extraRoots/set skills/list thread/approveGuardianDeniedAction thread/archive thread/attachment/add
  thread/attachment/list thread/attachment/remove thread/attachmentOwner/list thread/backgroundTerminals/clean
  thread/backgroundTerminals/list thread/backgroundTerminals/terminate thread/compact/start
  thread/decrement_elicitation thread/delete thread/environment/attach thread/fork thread/goal/clear
  thread/goal/get thread/goal/set thread/increment_elicitation thread/inject_items thread/items/list
  thread/items/read thread/list thread/loaded/list thread/memory/read thread/memoryMode/set thread/metadata/list
  thread/metadata/update thread/name/set thread/prepareApprovedPlan thread/queue/add thread/queue/delete
  thread/queue/list thread/queue/reorder thread/queue/start thread/queue/update thread/read
  thread/readState/update thread/realtime/appendAudio thread/realtime/appendSpeech thread/realtime/appendText
  thread/realtime/list thread/realtime/listVoices thread/realtime/stop thread/resume thread/revert
  thread/sample/cancel thread/search/cancel thread/search/stream/cancel thread/searchOccurrences
  thread/section/move thread/settings/update thread/start thread/timeline/list thread/turns/list thread/unarchive
  thread/unsubscribe threadSection/create threadSection/delete threadSection/list threadSection/update
  turn/interrupt turn/settings/update turn/start turn/steer userVerification/cancel userVerification/delete
  userVerification/status windowsSandbox/readiness
`),
]);

/** These say nothing about where a turn's time goes. */
export const IGNORED_NOTIFICATIONS = new Set(
  words(`
  account/gatewayOAuth/changed account/login/completed account/updated app/list/updated
  autoApprovalReview/strictReviewRequired command/exec/outputDelta configWarning deprecationNotice
  externalAgentConfig/import/completed externalAgentConfig/import/progress fs/changed
  fuzzyFileSearch/sessionCompleted fuzzyFileSearch/sessionUpdated guardianWarning
  mcpServer/event/stream/notification mcpServer/oauthLogin/completed model/safetyBuffering/updated
  model/verification modelProvider/authRecoveryCompleted modelProvider/authRecoveryStarted process/exited
  process/outputDelta project/changed rawResponse/completed rawResponseItem/completed remoteControl/status/changed
  skills/changed thread/archived thread/attachment/updated thread/compacted thread/deleted
  thread/environment/connected thread/environment/disconnected thread/goal/cleared thread/goal/updated
  thread/prediction/updated thread/project/updated thread/queue/changed thread/readState/changed
  thread/realtime/closed thread/realtime/error thread/realtime/item/completed thread/realtime/item/started
  thread/realtime/item/transcript/delta thread/realtime/itemAdded thread/realtime/outputAudio/delta
  thread/realtime/sdp thread/realtime/started thread/realtime/transcript/delta thread/realtime/transcript/done
  thread/reverted thread/sample/textDelta thread/search/partial thread/section/changed thread/unarchived
  turn/diff/updated turn/moderationMetadata warning windows/worldWritableWarning windowsSandbox/setupCompleted
`),
);
