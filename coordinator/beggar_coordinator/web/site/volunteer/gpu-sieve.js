// Running the installed client's shader, `engine/sieves/webgpu/sieve.wgsl`, whose head says what it needs of a host.

const SEEDS_PER_GROUP = 4096;
const LAUNCH_WORDS = 12;
const KEY_WORDS = 8;
const HEAD_WORDS = 2; // of a report: the deals finished, and those that passed
const ROOM = 2 ** 14; // for offsets in a report
const REPORT_BYTES = 4 * (HEAD_WORDS + ROOM);

/**
 * Some seeds of one block, as the shader takes them.
 * @typedef {{ keys: Uint32Array, first: number, count: number, leastCards: number }} Launch
 * @typedef {{ launch: GPUBuffer, report: GPUBuffer, copy: GPUBuffer, group: GPUBindGroup }} Buffers
 */

/** The shader, compiled for one deck. Any number of launches may be in flight. */
export class GpuSieve {
  /** @type {Buffers[]} */
  #unused = [];
  #device;
  #pipeline;

  /**
   * @param {GPUDevice} device
   * @param {GPUShaderModule} module
   * @param {number[]} deck
   */
  static async compile(device, module, [PLAIN, JACKS, QUEENS, KINGS, ACES]) {
    const compute = { module, entryPoint: "sieve", constants: { PLAIN, JACKS, QUEENS, KINGS, ACES } };
    return new GpuSieve(device, await device.createComputePipelineAsync({ layout: "auto", compute }));
  }

  /**
   * @param {GPUDevice} device
   * @param {GPUComputePipeline} pipeline
   */
  constructor(device, pipeline) {
    this.#device = device;
    this.#pipeline = pipeline;
  }

  /**
   * The rising offsets of the seeds that may be finds. Null if there are too many for one report.
   * @param {Launch} launch
   */
  async sift(launch) {
    const buffers = this.#unused.pop() ?? this.#newBuffers();
    this.#submit(launch, buffers);
    await buffers.copy.mapAsync(GPUMapMode.READ);
    const report = new Uint32Array(buffers.copy.getMappedRange());
    const [finished, passed] = report;
    const offsets = report.slice(HEAD_WORDS, HEAD_WORDS + passed).sort();
    buffers.copy.unmap();
    this.#unused.push(buffers);
    // A driver may end a long loop, and a lost device give zeros, both in silence.
    if (finished !== launch.count) throw new Error(`it finished ${finished} deals of ${launch.count}`);
    if (offsets.some((offset, index) => offset >= (offsets[index + 1] ?? launch.count))) {
      throw new Error("it named a deal twice, or one that it was not given");
    }
    return passed > ROOM ? null : offsets;
  }

  /**
   * @param {Launch} launch
   * @param {Buffers} buffers
   */
  #submit({ keys, first, count, leastCards }, { launch, report, copy, group }) {
    const words = new Uint32Array(LAUNCH_WORDS);
    words.set(keys);
    words.set([first, count, leastCards], KEY_WORDS);
    this.#device.queue.writeBuffer(launch, 0, words);
    this.#device.queue.writeBuffer(copy, 0, new Uint32Array(HEAD_WORDS)); // or a dropped launch would show the last
    const commands = this.#device.createCommandEncoder();
    commands.clearBuffer(report, 0, 4 * HEAD_WORDS);
    const pass = commands.beginComputePass();
    pass.setPipeline(this.#pipeline);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(Math.ceil(count / SEEDS_PER_GROUP));
    pass.end();
    commands.copyBufferToBuffer(report, 0, copy, 0, REPORT_BYTES);
    this.#device.queue.submit([commands.finish()]);
  }

  /** @returns {Buffers} */
  #newBuffers() {
    const { UNIFORM, STORAGE, MAP_READ, COPY_SRC, COPY_DST } = GPUBufferUsage;
    const launch = this.#device.createBuffer({ size: 4 * LAUNCH_WORDS, usage: UNIFORM | COPY_DST });
    const report = this.#device.createBuffer({ size: REPORT_BYTES, usage: STORAGE | COPY_SRC | COPY_DST });
    const copy = this.#device.createBuffer({ size: REPORT_BYTES, usage: MAP_READ | COPY_DST });
    const entries = [launch, report].map((buffer, binding) => ({ binding, resource: { buffer } }));
    const group = this.#device.createBindGroup({ layout: this.#pipeline.getBindGroupLayout(0), entries });
    return { launch, report, copy, group };
  }
}
