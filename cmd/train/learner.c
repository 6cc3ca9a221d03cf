#include "cmd/train/learner.h"

#include <math.h>

#include "core/base/random.h"

enum { BATCH = 2048 };

/* How much the errors in the priors and in the odds of a draw count, where the score's counts 1. */
#define PRIOR_WEIGHT 0.1F
#define DRAW_WEIGHT 0.2F

#define WEIGHT_DECAY 0.02F
#define NEGLIGIBLE 1e-4F /* an error that is not worth the time to learn from */

static void randomise(float *weights, size_t count, float spread, uint64_t *seed) {
    for (size_t i = 0; i < count; i++)
        weights[i] = spread * (float)(2 * random_fraction(seed) - 1);
}

void learner_start(Learner *learner, uint64_t seed) {
    learner->seed = seed;
    randomise(learner->weights.all, COUNT_OF(learner->weights.all), 0.1F, &learner->seed);
    for (int i = 0; i < FEATURE_COUNT; i++) /* so a rare feature adds little noise */
        randomise(learner->weights.layers.wide[i], WIDE, 0.03F, &learner->seed);
}

static float dot(const float *a, const float *b, int count) {
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static void add_scaled(float *restrict sums, const float *restrict terms, float factor, int count) {
    for (int i = 0; i < count; i++)
        sums[i] += factor * terms[i];
}

static void clip_all(float *units, int count) {
    for (int i = 0; i < count; i++)
        units[i] = fminf(fmaxf(units[i], 0), CEILING);
}

/* A small change before a clipped unit changes nothing after it. */
static void zero_where_clipped(float *deltas, const float *units, int count) {
    for (int i = 0; i < count; i++)
        deltas[i] = units[i] > 0 && units[i] < CEILING ? deltas[i] : 0;
}

static float logistic(float odds) {
    return 1 / (1 + expf(-odds));
}

/* Each learn_ function runs one layer and those after it on a sample. It adds to the gradient of
 * the layer's weights, and adds the gradient of the layer's input to `deltas`. */

static void learn_outputs(Learner *learner, const Sample *sample, const float *last,
                          float *deltas) {
    static const float importance[OUTPUT_COUNT] = {1, DRAW_WEIGHT};
    for (Output output = 0; output < OUTPUT_COUNT; output++) {
        const float *weights = learner->weights.layers.outputs[output];
        float error = logistic(dot(weights, last, LAST)) - sample->targets[output];
        learner->squared_error += output == OUTPUT_SCORE ? error * error : 0;
        add_scaled(learner->gradient.layers.outputs[output], last, importance[output] * error,
                   LAST);
        add_scaled(deltas, weights, importance[output] * error, LAST);
    }
}

static void learn_last(Learner *learner, const Sample *sample, const float *narrow, float *deltas) {
    const Layers *weights = &learner->weights.layers;
    float last[LAST] = {0}, own_deltas[LAST] = {0};
    add_scaled(last, weights->last_bias, 1, LAST);
    for (int i = 0; i < NARROW; i++)
        add_scaled(last, weights->last[i], narrow[i], LAST);
    clip_all(last, LAST);
    learn_outputs(learner, sample, last, own_deltas);
    zero_where_clipped(own_deltas, last, LAST);
    add_scaled(learner->gradient.layers.last_bias, own_deltas, 1, LAST);
    for (int i = 0; i < NARROW; i++) {
        add_scaled(learner->gradient.layers.last[i], own_deltas, narrow[i], LAST);
        deltas[i] += dot(weights->last[i], own_deltas, LAST);
    }
}

static void learn_narrow(Learner *learner, const Sample *sample, const float *units,
                         float *deltas) {
    const Layers *weights = &learner->weights.layers;
    float narrow[NARROW], own_deltas[NARROW] = {0};
    for (int i = 0; i < NARROW; i++)
        narrow[i] = dot(weights->narrow[i], units, WIDE) + weights->narrow_bias[i];
    clip_all(narrow, NARROW);
    learn_last(learner, sample, narrow, own_deltas);
    zero_where_clipped(own_deltas, narrow, NARROW);
    add_scaled(learner->gradient.layers.narrow_bias, own_deltas, 1, NARROW);
    for (int i = 0; i < NARROW; i++) {
        if (own_deltas[i] == 0)
            continue;
        add_scaled(learner->gradient.layers.narrow[i], units, own_deltas[i], WIDE);
        add_scaled(deltas, weights->narrow[i], own_deltas[i], WIDE);
    }
}

static void learn_priors(Learner *learner, const Sample *sample, const float *units,
                         float *deltas) {
    const Layers *weights = &learner->weights.layers;
    Move moves[MAX_MOVES];
    float odds[MAX_MOVES] = {0}, total = 0;
    int count = position_moves(&sample->position, moves), likeliest = 0;
    for (int i = 0; count > 1 && i < count; i++) {
        odds[i] = dot(weights->prior[network_slot(moves[i])], units, WIDE);
        likeliest = odds[i] > odds[likeliest] ? i : likeliest;
    }
    learner->best_moves_found += move_equal(moves[likeliest], sample->best);
    float highest = odds[likeliest];
    for (int i = 0; i < count; i++) {
        odds[i] = expf(odds[i] - highest);
        total += odds[i];
    }
    for (int i = 0; count > 1 && i < count; i++) {
        int slot = network_slot(moves[i]);
        float error = PRIOR_WEIGHT * (odds[i] / total - (float)move_equal(moves[i], sample->best));
        if (fabsf(error) < NEGLIGIBLE)
            continue;
        add_scaled(learner->gradient.layers.prior[slot], units, error, WIDE);
        add_scaled(deltas, weights->prior[slot], error, WIDE);
    }
}

static void learn(Learner *learner, const Sample *sample) {
    uint16_t features[MAX_ACTIVE];
    _Alignas(64) float units[WIDE] = {0}, deltas[WIDE] = {0};
    int count = features_list(&sample->position, features);
    for (int i = 0; i < count; i++)
        add_scaled(units, learner->weights.layers.wide[features[i]], 1, WIDE);
    clip_all(units, WIDE);
    learn_narrow(learner, sample, units, deltas);
    learn_priors(learner, sample, units, deltas);
    zero_where_clipped(deltas, units, WIDE);
    for (int i = 0; i < count; i++)
        add_scaled(learner->gradient.layers.wide[features[i]], deltas, 1, WIDE);
}

static void adam_step(Learner *learner, float rate) {
    for (size_t i = 0; i < COUNT_OF(learner->weights.all); i++) {
        float slope = learner->gradient.all[i];
        float momentum = 0.9F * learner->momentum.all[i] + 0.1F * slope;
        float variance = 0.995F * learner->variance.all[i] + 0.005F * slope * slope;
        float weight = learner->weights.all[i] * (1 - WEIGHT_DECAY * rate) -
                       rate * momentum / sqrtf(variance + 1e-8F);
        learner->weights.all[i] = fminf(fmaxf(weight, -MAX_WEIGHT), MAX_WEIGHT);
        learner->momentum.all[i] = momentum;
        learner->variance.all[i] = variance;
        learner->gradient.all[i] = 0;
    }
}

void learner_train(Learner *learner, const Sample *samples, size_t count, size_t picks,
                   float rate) {
    learner->squared_error = learner->best_moves_found = 0;
    for (size_t done = 0; done < picks; done += BATCH) {
        Sample batch[BATCH];
        for (int i = 0; i < BATCH; i++)
            batch[i] = samples[random_below(&learner->seed, (unsigned)count)];
        for (int i = 0; i < BATCH; i++)
            learn(learner, &batch[i]);
        adam_step(learner, rate);
    }
    learner->squared_error /= (double)picks;
    learner->best_moves_found /= (double)picks;
}

static void round_row(int16_t *row, const float *weights, int count, float unit) {
    for (int i = 0; i < count; i++)
        row[i] = (int16_t)lroundf(weights[i] * unit);
}

void learner_export(const Learner *learner, Network *network) {
    const Layers *weights = &learner->weights.layers;
    for (int i = 0; i < FEATURE_COUNT; i++)
        round_row(network->wide[i].lanes, weights->wide[i], WIDE, UNIT);
    for (int i = 0; i < NARROW; i++)
        round_row(network->narrow[i].lanes, weights->narrow[i], WIDE, FINE_UNIT);
    for (int i = 0; i < MOVE_SLOTS; i++)
        round_row(network->prior[i].lanes, weights->prior[i], WIDE, UNIT);
    round_row(network->narrow_bias, weights->narrow_bias, NARROW, UNIT);
    for (int i = 0; i < NARROW; i++)
        for (int unit = 0; unit < LAST; unit++)
            network->last[i][unit] = (int32_t)lroundf(weights->last[i][unit] * FINE_UNIT);
    round_row(network->last_bias, weights->last_bias, LAST, UNIT);
    for (Output output = 0; output < OUTPUT_COUNT; output++)
        round_row(network->outputs[output], weights->outputs[output], LAST, FINE_UNIT);
}
