hand-in-received = received
hand-in-checking = Being checked…
hand-in-safe = It is stored, and this time is the one that counts. You can close the page.
hand-in-look-again = Look again
hand-in-failed = The server could not check this file. It is stored with its time, and the organiser can have it checked again.
hand-in-refused = Refused
hand-in-refuse = Refuse it
hand-in-column-received = Received
hand-in-column-status = Check
hand-ins-title = Hand-ins
hand-ins-empty = Nothing has been handed in yet.
hand-ins-waiting =
    { $count ->
        [one] One hand-in is still being checked. Tournaments and the archive of sources wait for it.
       *[other] { $n } hand-ins are still being checked. Tournaments and the archive of sources wait for them.
    }
bot-counted-ruling = An organiser chose version { $version } after the deadline. It is the one that tournaments and exports take.
bot-counted-deadline = Tournaments and exports take version { $version }, which was active at the deadline.
notice-activated-late = That version now plays. Though the deadline has passed, tournaments started from now on and exports take it too.
removed-title = Withdrawn and disqualified bots
removed-empty = No bot has been withdrawn or disqualified.
removed-withdrawn = Withdrawn
removed-reinstate = Bring it back
account-password-about = This signs out your other browsers and revokes all your tokens, those of the command line too.
error-key_reused = This form has already started another tournament. Reload it to start a new one.
hand-ins-all = Every hand-in, with its time
