import type { MeasureName } from '../../options/table.js';
import { inDegrees } from '../storage/digraph.js';
import { harmonic } from './harmonic.js';
import type { Measure } from './measure.js';

/** In the order of their columns. */
export const MEASURES: Record<MeasureName, Measure> = { harmonic, indegree: inDegrees };
