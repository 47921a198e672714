// undici's entry point takes four times as long to load as its client, and replaces the process's global dispatcher.
declare module 'undici/lib/dispatcher/client.js' {
  export { Client as default } from 'undici';
}
