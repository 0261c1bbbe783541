export { default as bindAdvertiseMismatch } from './bind-advertise-mismatch.js';
