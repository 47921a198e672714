// Loaded into a measured process, to leave its usage in the format of GNU time.
process.on('exit', () => {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  process.getBuiltinModule('node:fs').writeFileSync('usage', `${userCPUTime / 1e6} ${systemCPUTime / 1e6} ${maxRSS}`);
});
