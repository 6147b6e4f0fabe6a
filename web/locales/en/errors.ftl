error-title = That did not work
error-to-contests = See the contests
error-to-home = Home page
error-forged = This form is out of date, or came from another site. Go back, reload the page and send it again. Cookies must be allowed.
error-unreadable = The form did not arrive whole. Go back and send it again.
error-oversized = That is more than this server takes. Check that you chose the right file.
error-sign_in_required = Sign in first.
error-sign_up_closed = Sign-up is closed. Ask the organiser for an account.
error-join_required = Join the contest first, with the code from the organiser.
error-not_open_yet = This contest does not take uploads yet. You can already work on your bot.
error-deadline_passed = The deadline has passed, so the bots can no longer change.
error-not_found = There is nothing at this address. It may be mistyped, withdrawn, or not revealed yet.
error-slug_taken = Another contest has the short name “{ $name }”. Choose another.
error-conflict = This cannot be done now.
error-too_large = The file is larger than { $n } MiB.
error-invalid = Check the field “{ $field }”.
error-bot_refused = This file was refused. Nothing has changed on the leaderboard.
error-too_many_requests =
    { $count ->
        [one] Too many tries. Wait a minute.
       *[other] Too many tries. Wait { $n } minutes.
    }
