#include "cmd/train/learner.h"

#include <math.h>

#include "core/base/error.h"
#include "core/base/random.h"

enum { BATCH = 256 };

#define PRIOR_WEIGHT 0.1F /* of the priors' loss, beside the score's */

static void scatter(float *weights, size_t count, float spread, uint64_t *seed) {
    for (size_t i = 0; i < count; i++)
        weights[i] = spread * (float)(2 * random_fraction(seed) - 1);
}

void learner_start(Learner *learner, uint64_t seed) {
    learner->seed = seed;
    scatter(learner->weights.all, COUNT_OF(learner->weights.all), 0.1F, &learner->seed);
}

static float dot(const float *a, const float *b, int count) {
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static void add_scaled(float *restrict sums, const float *restrict terms, float factor) {
    for (int i = 0; i < WIDE; i++)
        sums[i] += factor * terms[i];
}

static float clip(float sum) {
    return fminf(fmaxf(sum, 0), CEILING);
}

static bool is_sloped(float unit) {
    return unit > 0 && unit < CEILING;
}

/* These two add to the gradient, and to `blame`, which is the gradient at the wide units. */

static void learn_score(Learner *learner, const Sample *sample, const float *units, float *blame) {
    const Layers *weights = &learner->weights.layers;
    Layers *gradient = &learner->gradient.layers;
    float narrow[NARROW];
    for (int i = 0; i < NARROW; i++)
        narrow[i] = clip(dot(weights->narrow[i], units, WIDE) + weights->narrow_bias[i]);
    float error = 1 / (1 + expf(-dot(weights->score, narrow, NARROW))) - sample->chance;
    learner->squared_error += error * error;
    for (int i = 0; i < NARROW; i++) {
        float share = error * weights->score[i];
        gradient->score[i] += error * narrow[i];
        if (!is_sloped(narrow[i]))
            continue;
        gradient->narrow_bias[i] += share;
        add_scaled(gradient->narrow[i], units, share);
        add_scaled(blame, weights->narrow[i], share);
    }
}

static void learn_priors(Learner *learner, const Sample *sample, const float *units, float *blame) {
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
        add_scaled(learner->gradient.layers.prior[slot], units, error);
        add_scaled(blame, weights->prior[slot], error);
    }
}

static void learn(Learner *learner, const Sample *sample) {
    uint8_t features[MAX_ACTIVE];
    float units[WIDE] = {0}, blame[WIDE] = {0};
    int count = network_features(&sample->position, features);
    for (int i = 0; i < count; i++)
        add_scaled(units, learner->weights.layers.wide[features[i]], 1);
    for (int i = 0; i < WIDE; i++)
        units[i] = clip(units[i]);
    learn_score(learner, sample, units, blame);
    learn_priors(learner, sample, units, blame);
    for (int i = 0; i < WIDE; i++)
        blame[i] = is_sloped(units[i]) ? blame[i] : 0;
    for (int i = 0; i < count; i++)
        add_scaled(learner->gradient.layers.wide[features[i]], blame, 1);
}

static void step(Learner *learner, float rate) {
    for (size_t i = 0; i < COUNT_OF(learner->weights.all); i++) {
        float slope = learner->gradient.all[i];
        float momentum = 0.9F * learner->momentum.all[i] + 0.1F * slope;
        float variance = 0.995F * learner->variance.all[i] + 0.005F * slope * slope;
        float weight = learner->weights.all[i] * (1 - 0.01F * rate) -
                       rate * momentum / sqrtf(variance + 1e-8F);
        learner->weights.all[i] = fminf(fmaxf(weight, -CEILING), CEILING);
        learner->momentum.all[i] = momentum;
        learner->variance.all[i] = variance;
        learner->gradient.all[i] = 0;
    }
}

void learner_study(Learner *learner, const Sample *samples, size_t count, size_t draws,
                   float rate) {
    learner->squared_error = learner->best_moves_found = 0;
    for (size_t done = 0; done < draws; done += BATCH) {
        Sample batch[BATCH];
        for (int i = 0; i < BATCH; i++)
            batch[i] = samples[random_below(&learner->seed, (unsigned)count)];
        for (int i = 0; i < BATCH; i++)
            learn(learner, &batch[i]);
        step(learner, rate);
    }
    learner->squared_error /= (double)draws;
    learner->best_moves_found /= (double)draws;
}

static void round_row(int16_t *row, const float *weights, int count, float unit) {
    for (int i = 0; i < count; i++)
        row[i] = (int16_t)lroundf(weights[i] * unit);
}

void learner_export(const Learner *learner, Network *network) {
    const Layers *weights = &learner->weights.layers;
    for (int i = 0; i < FEATURE_COUNT; i++)
        round_row(network->wide[i], weights->wide[i], WIDE, UNIT);
    for (int i = 0; i < NARROW; i++)
        round_row(network->narrow[i], weights->narrow[i], WIDE, FINE_UNIT);
    for (int i = 0; i < MOVE_SLOTS; i++)
        round_row(network->prior[i], weights->prior[i], WIDE, UNIT);
    round_row(network->narrow_bias, weights->narrow_bias, NARROW, UNIT);
    round_row(network->score, weights->score, NARROW, FINE_UNIT);
}
