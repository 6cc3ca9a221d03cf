#include "cmd/post/post.h"

static const struct {
    bool (*send)(Post *post, const Route *route, const Notice *notice, Outcome *outcome);
    bool (*fetch)(Post *post, const Route *route, Fetch *fetch, Outcome *outcome);
} carriers[] = {
    [ROUTE_JSON] = {webhook_send, NULL},          [ROUTE_SLACK] = {slack_send, NULL},
    [ROUTE_DISCORD] = {discord_send, NULL},       [ROUTE_NTFY] = {ntfy_send, ntfy_fetch},
    [ROUTE_FOLDER] = {folder_send, folder_fetch},
};

bool post_fetch(Post *post, const Route *route, Fetch *fetch, Outcome *outcome) {
    return !carriers[route->kind].fetch || carriers[route->kind].fetch(post, route, fetch, outcome);
}

bool post_send(Post *post, const Route *route, const Notice *notice, Outcome *outcome) {
    return carriers[route->kind].send(post, route, notice, outcome);
}

void post_release(Post *post) {
    curl_easy_cleanup(post->curl);
    post->curl = NULL;
}
