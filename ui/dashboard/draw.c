#include "ui/dashboard/draw.h"

#include <curses.h>
#include <sys/param.h>
#include <wchar.h>

#include "base/bytes.h"
#include "base/escape.h"
#include "base/memory.h"
#include "base/path.h"

struct look {
    short foreground, background;
    attr_t attributes;
};

// clang-format off
static const struct look themes[][STYLE_LIMIT] = {
    [THEME_DARK] = {
        [LEVEL_PLAIN] = {-1, -1}, [LEVEL_FAINT] = {-1, -1, A_DIM}, [LEVEL_GOOD] = {COLOR_GREEN, -1},
        [LEVEL_WARNING] = {COLOR_YELLOW, -1}, [LEVEL_BAD] = {COLOR_RED, -1, A_BOLD},
        [STYLE_BAR] = {COLOR_WHITE, COLOR_BLUE}, [STYLE_CHOSEN] = {COLOR_BLACK, COLOR_CYAN},
        [STYLE_TITLE] = {COLOR_CYAN, -1}, [STYLE_GRAPH] = {COLOR_GREEN, -1},
        [STYLE_ALARM] = {COLOR_BLACK, COLOR_RED}},
    [THEME_LIGHT] = {
        [LEVEL_PLAIN] = {COLOR_BLACK, COLOR_WHITE}, [LEVEL_FAINT] = {COLOR_BLUE, COLOR_WHITE},
        [LEVEL_GOOD] = {COLOR_GREEN, COLOR_WHITE}, [LEVEL_WARNING] = {COLOR_MAGENTA, COLOR_WHITE},
        [LEVEL_BAD] = {COLOR_RED, COLOR_WHITE}, [STYLE_BAR] = {COLOR_BLACK, COLOR_CYAN},
        [STYLE_CHOSEN] = {COLOR_WHITE, COLOR_BLUE}, [STYLE_TITLE] = {COLOR_BLUE, COLOR_WHITE},
        [STYLE_GRAPH] = {COLOR_BLUE, COLOR_WHITE}, [STYLE_ALARM] = {COLOR_WHITE, COLOR_RED, A_BOLD}},
    [THEME_CONTRAST] = {
        [LEVEL_PLAIN] = {COLOR_WHITE, COLOR_BLACK, A_BOLD}, [LEVEL_FAINT] = {COLOR_WHITE, COLOR_BLACK},
        [LEVEL_GOOD] = {COLOR_CYAN, COLOR_BLACK, A_BOLD}, [LEVEL_WARNING] = {COLOR_YELLOW, COLOR_BLACK, A_BOLD},
        [LEVEL_BAD] = {COLOR_MAGENTA, COLOR_BLACK, A_BOLD}, [STYLE_BAR] = {COLOR_BLACK, COLOR_WHITE},
        [STYLE_CHOSEN] = {COLOR_BLACK, COLOR_YELLOW}, [STYLE_TITLE] = {COLOR_WHITE, COLOR_BLACK, A_BOLD},
        [STYLE_GRAPH] = {COLOR_WHITE, COLOR_BLACK, A_BOLD}, [STYLE_ALARM] = {COLOR_BLACK, COLOR_YELLOW}},
};

/* The eight colours differ too much between terminals to be sure of any contrast. So where there are
 * 256, these stand for black, red, green, yellow, blue, magenta, cyan and white. */
static const short shades[][COLOR_WHITE + 1] = {
    [THEME_DARK] = {16, 203, 114, 221, 24, 176, 80, 231},
    [THEME_LIGHT] = {16, 160, 28, 136, 25, 130, 153, 231},
    [THEME_CONTRAST] = {16, 196, 46, 226, 21, 213, 51, 231},
};

static const attr_t colourless[STYLE_LIMIT] = {
    [LEVEL_FAINT] = A_DIM, [LEVEL_WARNING] = A_BOLD, [LEVEL_BAD] = A_BOLD, [STYLE_BAR] = A_REVERSE,
    [STYLE_CHOSEN] = A_REVERSE | A_BOLD | A_UNDERLINE, [STYLE_TITLE] = A_BOLD, [STYLE_ALARM] = A_REVERSE | A_BOLD};
// clang-format on

static const struct look *looks; /* NULL without colour */
static const short *shade;       /* NULL with few colours */

static int shade_of(int colour)
{
    return shade && colour >= 0 ? shade[colour] : colour;
}

void draw_set_theme(enum theme theme)
{
    const char *no_colour = getenv("NO_COLOR");
    if ((no_colour && no_colour[0]) || !has_colors() || (!looks && start_color() == ERR))
        return;
    use_default_colors();
    looks = themes[theme];
    shade = COLORS >= 256 ? shades[theme] : NULL;
    bkgdset(COLOR_PAIR(draw_pair(-1, -1)) | ' ');
    clearok(curscr, true);
}

bool draw_has_colour(void)
{
    return looks;
}

int draw_pair(int foreground, int background)
{
    if (!looks)
        return 0;
    int pair = alloc_pair(foreground < 0 ? shade_of(looks->foreground) : foreground,
                          background < 0 ? shade_of(looks->background) : background);
    return MAX(pair, 0);
}

static void use_style(int style)
{
    int pair =
        looks ? draw_pair(shade_of(looks[style].foreground), shade_of(looks[style].background)) : 0;
    attr_set(looks ? looks[style].attributes : colourless[style], 0, &pair);
}

/* Takes as much as fits off a safe text, and draws it if asked to. Returns how many columns. */
static int take_fitting(const char **text, int width, bool draws)
{
    int used = 0;
    while (**text) {
        wchar_t character;
        int length = mbtowc(&character, *text, MB_CUR_MAX),
            columns = length > 0 ? wcwidth(character) : -1;
        if (used + (columns < 0 ? 1 : columns) > width)
            break;
        if (draws)
            addnwstr(columns < 0 ? L"?" : &character, 1);
        used += columns < 0 ? 1 : columns;
        *text += MAX(length, 1);
    }
    return used;
}

int draw_width(const char *text)
{
    auto_free char *safe = escape_terminal(text);
    return take_fitting(&(const char *){safe}, INT32_MAX / 2, false);
}

static void draw_safe(int row, int column, int width, int style, const char **safe)
{
    width = MIN(width, COLS - column);
    use_style(style);
    if (width > 0 && move(row, column) == OK)
        for (int used = take_fitting(safe, width, true); used < width; used++)
            addch(' ');
}

void draw_text(int row, int column, int width, int style, const char *text)
{
    auto_free char *start = must(strndup(text, 4 * (size_t)MAX(width, 0) + 4)),
                   *safe = escape_terminal(start);
    const char *rest = safe;
    draw_safe(row, column, width, style, &rest);
    if (*rest && width > 1 && column + width <= COLS)
        mvaddwstr(row, column + width - 1, MB_CUR_MAX > 1 ? L"\u2026" : L">");
}

char *draw_shorten_home(const char *text)
{
    auto_free char *home = text_format("%s/", path_home() ? path_home() : "");
    struct buffer shorter = {0};
    for (const char *found; home[1] && (found = strstr(text, home)); text = found + strlen(home)) {
        bool begins_path =
            (found == text && !shorter.size) || (found > text && strchr(" \"", found[-1]));
        buffer_add(&shorter, (struct bytes){text, found - text});
        buffer_add(&shorter, bytes_of(begins_path ? "~/" : home));
    }
    buffer_add(&shorter, bytes_of(text));
    return shorter.data;
}

struct box draw_title(struct box box, const char *title)
{
    auto_free char *spaced = text_format(" %s ", title);
    use_style(STYLE_TITLE);
    mvhline_set(box.top, box.left, WACS_HLINE, box.width);
    draw_text(box.top, box.left + 1, MIN(draw_width(spaced), box.width - 2), STYLE_TITLE, spaced);
    return (struct box){box.top + 1, box.left, box.height - 1, box.width};
}

void draw_graph(struct box box, const int64_t *values, size_t count, int64_t most)
{
    enum {
        STEPS = 8
    };
    const wchar_t *blocks =
        MB_CUR_MAX > 1 ? L" \u2581\u2582\u2583\u2584\u2585\u2586\u2587\u2588" : L" ....####";
    size_t shown = MIN(count, (size_t)MAX(box.width, 0));
    use_style(STYLE_GRAPH);
    for (size_t i = 0; i < shown; i++) {
        double share = (double)values[count - shown + i] / (double)MAX(most, 1);
        int steps = MAX((int)(MIN(MAX(share, 0), 1) * box.height * STEPS), 1);
        for (int row = box.top + box.height - 1; row >= box.top && steps > 0; row--, steps -= STEPS)
            mvaddnwstr(row, box.left + box.width - (int)(shown - i), &blocks[MIN(steps, STEPS)], 1);
    }
}

static int diff_style(const char *line)
{
    return line[0] == '+'                     ? LEVEL_GOOD
           : line[0] == '-'                   ? LEVEL_BAD
           : line[0] == '@' || line[0] == '#' ? STYLE_TITLE
                                              : LEVEL_PLAIN;
}

void draw_page(struct box box, const char *text, bool is_diff, int *first)
{
    int line = 0;
    *first = MAX(*first, 0);
    for (; *text && line < *first + box.height; text += *text == '\n') {
        auto_free char *raw = must(strndup(text, strcspn(text, "\n")));
        text += strlen(raw);
        for (char *at = raw; (at = strpbrk(at, "\t\r"));)
            *at = ' ';
        auto_free char *safe = escape_terminal(raw);
        const char *rest = safe;
        do {
            if (line >= *first)
                draw_safe(box.top + line - *first, box.left, box.width,
                          is_diff ? diff_style(raw) : LEVEL_PLAIN, &rest);
            else
                take_fitting(&rest, box.width, false);
        } while (++line < *first + box.height && *rest);
    }
    *first = MAX(MIN(*first, line - box.height), 0);
}
