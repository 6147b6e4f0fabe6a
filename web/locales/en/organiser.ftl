notice-coded-contest = The contest is created. Give the contestants this page’s address and the join code.
notice-private-contest = The contest is created. Only its members can see it, so let people in from this page.
package-added = The game passed its checks, and is version { $version } of { $game }.
package-known = These files are already version { $version } of { $game }, so nothing was added.
package-newest = The newest is version { $version }.
package-kept = A contest keeps its version until you change that in its settings.
package-new-contest = New contest with version { $version }
