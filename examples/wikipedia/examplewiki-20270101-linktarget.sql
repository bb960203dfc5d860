-- An invented wiki, for trying the import.
CREATE TABLE `linktarget` (
  `lt_id` int,
  `lt_namespace` int,
  `lt_title` varbinary(255)
) ENGINE=InnoDB;

/*!40000 ALTER TABLE `linktarget` DISABLE KEYS */;
INSERT INTO `linktarget` VALUES
(1,0,'Mira_Voss'),
(2,0,'The_Tin_Pilots'),
(3,0,'Dream_pop'),
(4,0,'Harbour_Records'),
(5,0,'Glass_Orchard'),
(6,0,'Low_Lanterns'),
(7,0,'ISBN_(identifier)'),
(8,0,'Gravel_(band)'),
(9,0,'Garage_rock'),
(10,0,'Otto\'s_Engine'),
(11,0,'Tin_Pilots'),
(12,14,'Dream_pop_groups'),
(13,14,'Dream_pop_singers'),
(14,14,'Articles_with_short_description'),
(15,14,'Garage_rock_groups');
/*!40000 ALTER TABLE `linktarget` ENABLE KEYS */;

-- Dump completed on 2027-01-01
